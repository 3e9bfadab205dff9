"""What one submission may use."""

from dataclasses import dataclass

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


# Why a cell was stopped.
REASONS = {
    "time": translatable("it ran past the time limit"),
    "memory": translatable("it used too much memory"),
    "processes": translatable("it started too many processes"),
    "input": translatable("it waited for keyboard input"),
    "exit": translatable("it told Python to exit"),
    "crash": translatable("it ended or crashed Python"),
}
