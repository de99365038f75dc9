"""model-server."""

from typing import Annotated, Literal

import typer

from bot.cli.serving import Port

_TOKEN_VARIABLE = "FAULTBOT_MODEL_SERVER__TOKEN"


def model_server(
    host: Annotated[
        str, typer.Option(help=f"The address to listen on. Any but loopback needs {_TOKEN_VARIABLE}.")
    ] = "127.0.0.1",
    port: Port = 5006,
    device: Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="auto is CUDA if there is a GPU.")] = "auto",
) -> None:
    """Run the trained models for other faultbot processes, on a GPU if there is one."""
    from bot.model_server.app import build_app
    from bot.model_server.engine import choose_engine
    from bot.monitoring.logs import start_log
    from bot.server.guard import check_address
    from bot.server.running import run
    from bot.settings import Settings
    from nlu_models.serving.registry import Registry

    settings = Settings()
    start_log(settings)
    token = settings.model_server.secret_token
    check_address(host, token, _TOKEN_VARIABLE)
    registry, engine = Registry.in_home(settings.home), choose_engine(device)

    def announce(address: str) -> None:
        print(f"Serving models on {engine.device} at {address} (Ctrl-C stops it)", flush=True)
        if not registry.serving():
            print("No trained model serves yet. See: faultbot train --help. There is no need to restart.", flush=True)

    run(build_app(registry, engine, token), host, port, announce)
