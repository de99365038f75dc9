"""Short stand-ins for long values."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest(values: Iterable[object]) -> str:
    hashed = hashlib.sha256()
    for value in values:
        hashed.update(ascii(value).encode())
    return hashed.hexdigest()[:16]


def as_number(*texts: str) -> int:
    """It fits 63 bits."""
    return int.from_bytes(hashlib.blake2b(ascii(texts).encode(), digest_size=8).digest()) >> 1


def digest_of_files(*folders: Path) -> str:
    """Of the code, word lists and examples in them."""
    files = [path for folder in folders for path in sorted(folder.rglob("*")) if path.suffix in (".py", ".txt", ".yml")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
