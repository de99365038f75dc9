"""Adding what was read to a store without doubling or overwriting anything, and taking it out again."""

from graph.importing.importer import ImportOptions, import_files, preview
from graph.importing.report import Report, Tally
from graph.importing.undoing import undo

__all__ = ["ImportOptions", "Report", "Tally", "import_files", "preview", "undo"]
