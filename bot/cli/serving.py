"""serve and demo."""

import gc
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

DEMO_FILES = Path(__file__).parent.parent / "demo"

Host = Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs FAULTBOT_TOKEN.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]


def serve(host: Host = "127.0.0.1", port: Port = 5005) -> None:
    """Serve the chat page, the channels and the warnings."""
    gc.disable()  # while all is loaded
    from bot.channels.web import Welcome
    from bot.monitoring.logs import start_log
    from bot.opening import open_desks, wait_for_store
    from bot.server.app import build_app
    from bot.server.guard import check_address
    from bot.server.running import run
    from bot.settings import Settings

    settings = Settings()
    start_log(settings)
    check_address(host, settings.secret_token)
    wait_for_store(settings)
    with open_desks(settings) as desks:
        count = desks.site.advisor().case_count

        def announce(address: str) -> None:
            print(f"Serving {count:,} cases at {address} (Ctrl-C stops it)", flush=True)
            if not count:
                print("Add a repair log with: faultbot import FILE. There is no need to restart.", flush=True)

        run(build_app(desks, Welcome()), host, port, announce)


def demo(host: Host = "127.0.0.1", port: Port = 5005) -> None:
    """Try it on a made-up plant. Your own data is not touched."""
    from bot.channels.web import Welcome
    from bot.demo.sensors import SENSORS, demo_settings, replay_sensors
    from bot.opening import open_desks
    from bot.server.app import build_app
    from bot.server.guard import check_address
    from bot.server.running import run
    from bot.settings import Settings
    from graph.importing import import_files
    from graph.reading.logs import read_log

    own = Settings()
    check_address(host, own.secret_token)
    questions = [line for line in (DEMO_FILES / "questions.txt").read_text("utf-8").splitlines() if line]

    def announce(address: str) -> None:
        print("This plant is made up: its machines, faults and repairs are not real. 演示数据纯属虚构。\n\nTry asking:")
        print(*(f"  {question}" for question in questions), sep="\n")
        print("\nA sensor will drift, and a warning will come to the page within a minute. Then ask:")
        print(*(f"  {sensor.question}" for sensor in SENSORS.values()), sep="\n")
        print(f"\nOpen {address} (Ctrl-C stops it)", flush=True)

    with TemporaryDirectory(prefix="faultbot-demo-") as folder, open_desks(demo_settings(own, Path(folder))) as desks:
        with desks.site.change() as change:
            import_files(change, [read_log(path) for path in sorted(DEMO_FILES.glob("*.csv"))], datetime.now())
        desks.site.advisor()
        app = build_app(desks, Welcome(made_up=True, questions=questions))
        replay_sensors(app, desks)
        run(app, host, port, announce)
