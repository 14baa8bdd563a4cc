import tomllib

from tests.support.server import ROOT


def test_docker_is_given_every_folder_of_the_wheel():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    wheel = build["targets"]["wheel"]
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    let_in = {line[1:] for line in lines if line.startswith("!")}
    assert {*wheel["packages"], *wheel["force-include"]} - let_in == set()
