"""Running a repaired notebook in a process of its own, which hands over only plain data.

The grader's side is runner, session and watchdog; the student's side is worker,
shell, capture,
losses and figures; server, isolation and syscalls make the confined processes.
Nothing is imported here: the server must enter its namespaces before NumPy is loaded.
"""
