"""What is known of one of an author's modules."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from baserate.publish.preview import stamps

Look = Callable[[Path], object]


@dataclass
class Use:
    paths: dict[tuple[Path, Look], object] = field(default_factory=dict)  # as they first looked
    imports: set[str] = field(default_factory=set)
    strings: list[str] = field(default_factory=list)  # in its source
    sets_globals: bool = False
    imports_anything: bool = False  # by a name that it works out
    reaches_out: bool = False  # to another process or machine, whose reading cannot be seen
    reads_unseen: bool = False  # likewise, and not just to a library's own workers
    has_watch: bool = False
    draws: bool = False  # from a generator that all share, or seeds one
    setters: set[str] = field(default_factory=set)  # that it calls, and that cannot be undone
    entered: set[str] = field(default_factory=set)  # functions, by `with`, which undo themselves
    changes_settings: bool = False  # of the process, such as its environment
    listing: Look = stamps.of_names  # how a folder that it lists is followed
    variables: object = None  # their fingerprint, once it was imported

    def libraries(self) -> set[str]:
        return {name.partition(".")[0] for name in self.imports}
