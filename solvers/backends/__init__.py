"""One module a solver, with ``locate() -> Route | None`` and ``run(problem, request) -> Answer``.

An executable's module also has the ``VERSION_FLAG`` that tests a user's own path, and a library's
may list the ``ERRORS`` that it raises.
"""
