import nbformat

from checker.cli import main

FIRST = "00_start_here.ipynb"


def language_of(path):
    return nbformat.read(path, 4).metadata.workbook.language


def test_start_adds_what_is_missing_and_never_overwrites(tmp_path):
    folder = tmp_path / "統計 の 演習"
    assert main(["start", str(folder), "--no-lab", "--solutions"]) == 0
    first, *_, last = sorted(folder.glob("*.ipynb"))
    assert "table[1, 1]" in (folder / "solutions" / FIRST).read_text(encoding="utf-8")
    for mine in (first, folder / "solutions" / FIRST):
        mine.write_text("my work")
    last.unlink()
    main(["start", str(folder), "--no-lab", "--solutions"])
    assert first.read_text() == (folder / "solutions" / FIRST).read_text() == "my work"
    assert last.exists()


def test_a_folder_keeps_its_language_and_the_other_edition_goes_beside_it(tmp_path, capsys):
    main(["start", str(tmp_path), "--no-lab", "--lang", "ja"])
    (tmp_path / FIRST).unlink()
    main(["start", str(tmp_path), "--no-lab"])
    main(["start", str(tmp_path), "--no-lab", "--lang", "en"])
    assert (language_of(tmp_path / FIRST), language_of(tmp_path / "en" / FIRST)) == ("ja", "en")
    assert str(tmp_path / "en") in capsys.readouterr().out
