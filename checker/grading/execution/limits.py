"""What one submission may use."""

from dataclasses import dataclass

from traitlets.config import Config

from checker.i18n import tr, translatable

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """Seconds are those spent computing or asleep; waiting for a busy processor is free."""

    cell_seconds: float = 30
    notebook_seconds: float = 300
    memory_bytes: int = 2048 * MB
    processes: int = 64  # threads included
    output_bytes: int = 8 * MB
    scratch_bytes: int = 128 * MB

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value > 0:
                raise ValueError(tr("The limit {name} must be greater than 0.", name=name))


def limits_of(config: Config) -> Limits:
    """nbgrader's own setting of a cell's time holds here too. It cannot lift the limit."""
    default = Limits()
    seconds = config.Execute.get("timeout", config.ExecutePreprocessor.get("timeout"))
    if seconds is None or float(seconds) <= 0:
        return default
    return Limits(float(seconds), max(default.notebook_seconds, 10 * float(seconds)))


# Why a cell was stopped.
REASONS = {
    "time": translatable("it ran past the time limit"),
    "memory": translatable("it used too much memory"),
    "processes": translatable("it started too many processes"),
    "exit": translatable("it told Python to exit"),
    "crash": translatable("it ended or crashed Python"),
}
