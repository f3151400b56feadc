"""Things that are joined into groups, unless the owner has told them apart."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Groups(Generic[T]):
    """A mark says: by this source, the group is that one. Groups that one source marks differently never join."""

    def __init__(self) -> None:
        self._parents: dict[T, T] = {}
        self._marks: dict[T, dict[Hashable, Hashable]] = {}
        self._holders: dict[Hashable, T] = {}

    def root(self, member: T) -> T:
        root = member
        while root in self._parents:
            root = self._parents[root]
        while member in self._parents:
            self._parents[member], member = root, self._parents[member]
        return root

    def mark(self, member: T, source: Hashable, label: Hashable) -> None:
        self._marks.setdefault(self.root(member), {}).setdefault(source, label)

    def is_held(self, token: Hashable) -> bool:
        return token in self._holders

    def join(self, one: T, other: T) -> bool:
        """Whether they are now of one group."""
        one, other = self.root(one), self.root(other)
        if one == other:
            return True
        own, theirs = self._marks.get(one, {}), self._marks.get(other, {})
        if any(theirs.get(source, label) != label for source, label in own.items()):
            return False
        self._parents[one] = other
        if own:
            self._marks[other] = self._marks.pop(one) | theirs
        return True

    def share(self, member: T, token: Hashable) -> bool:
        """Joins it to the first that had this token."""
        holder = self._holders.setdefault(token, member)
        return holder is member or self.join(member, holder)
