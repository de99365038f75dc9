"""A correction of a status value, given to the import command, changes the figures."""

from contextlib import ExitStack

from typer.testing import CliRunner

from bot.cli import app
from tests.history.test_site_logs import SiteClient

HEADER = "Work Order,Date,Asset,Problem,Status"
ROWS = ["W1,2026-03-14,P-1,Leaking,Binned", "W2,2026-03-15,P-2,Noisy,Closed", "W3,2026-03-16,P-3,Hot,Binned"]


def test_corrected_status_value_changes_stored_cases_and_is_remembered(tmp_path):
    with ExitStack() as stack:
        site = SiteClient(tmp_path, stack)

        def import_with_correction(correction):
            environment = {"FAULTBOT_HOME": str(site.home), "FAULTBOT_NEO4J__URI": None}
            result = CliRunner().invoke(
                app, ["import", str(tmp_path / "log.csv"), "--map", correction], env=environment
            )
            assert result.exit_code == 0, result.output

        def count_faults():
            return SiteClient(tmp_path, stack).get_value("how many faults")

        assert '--map "Binned=cancelled"' in site.import_rows(*ROWS[:2], header=HEADER)
        assert count_faults() == 2
        import_with_correction("Binned=cancelled")
        assert count_faults() == 1
        assert "Unknown values" not in site.import_rows(*ROWS, header=HEADER)
        assert count_faults() == 1
        import_with_correction("Binned=auto")
        assert count_faults() == 3
