"""Every port that is probed here belongs to a socket of the test's own."""

import re
import socket

import pytest

from support.projects import write
from support.published import lanewatch


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.fixture
def closed_port():
    """Bound in both families and not listening, so that nothing else can be behind it."""
    is_dual = socket.has_dualstack_ipv6()
    with socket.socket(socket.AF_INET6 if is_dual else socket.AF_INET) as held:
        if is_dual:
            held.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        held.bind(("::" if is_dual else "127.0.0.1", 0))
        yield held.getsockname()[1]


def port(server):
    return server.getsockname()[1]


def declare(folder, **seeds):
    write(folder / "dbt_project.yml", "name: audit\n")
    for name, content in seeds.items():
        write(folder / "seeds" / f"{name}.csv", content)
    return folder


def stacks(project, *options):
    done = lanewatch(project, "stacks", *options)
    assert (done.status, done.err) == (0, "")
    return [re.sub(" +", " ", line).strip() for line in done.out.splitlines()]


def test_it_lists_each_stack_before_any_build(tmp_path):
    project = declare(
        tmp_path,
        stacks="stack,exec_world,has_lanes_on\nweb,local,false\n[red]mcp,,true\n",
        processes="process\ngateway\nstray\n",
        stack_processes="stack,process,is_optional\nweb,gateway,yes\nweb,ghost,\n",
        stack_lanes="stack,lane,listed_in\nweb,hook,lanes_off\n",
        stack_entrypoints="Stack;Entrypoint\r\nweb;start.sh\r\n",
        required_lanes="stack,lane\nweb,memory\n",
    )
    assert stacks(project) == [
        *("web (runs in local)", "entrypoints start.sh", "lanes off hook", "requires memory"),
        *("processes", "gateway (optional)", "ghost not in the process registry", ""),
        *("[red]mcp", "entrypoints none", "lanes on none", "processes none", ""),
        *("Processes in no stack", "stray"),
    ]


def test_no_stacks(tmp_path):
    assert stacks(declare(tmp_path))[0].startswith("No stack is declared.")


def test_only_a_probe_connects(tmp_path, server):
    project = declare(tmp_path, processes=f"process,port\ngateway,{port(server)}\n")
    assert f"gateway port {port(server)}" in stacks(project)
    with pytest.raises(BlockingIOError):
        server.accept()
    stacks(project, "--probe")
    with server.accept()[0] as client:
        client.settimeout(30)
        assert client.recv(1) == b""


def test_each_state_of_a_port(tmp_path, server, closed_port):
    rows = f"up,{port(server)}.0,\ndown,{closed_port},\nspare,{closed_port},true\nworker,,\n"
    project = declare(tmp_path, processes=f"process,port,is_optional\n{rows}")
    assert stacks(project, "--probe")[1:] == [
        f"up port {port(server)} listening",
        f"down port {closed_port} not_listening",
        f"spare (optional) port {closed_port} not_listening (no fault)",
        "worker no_port",
    ]


def test_the_variable_wins_when_it_is_set(tmp_path, server, closed_port, monkeypatch):
    project = declare(tmp_path, processes=f"process,port,port_env\nweb,{closed_port},TEST_PORT\n")
    monkeypatch.setenv("TEST_PORT", "")
    assert f"web port {closed_port} not_listening" in stacks(project, "--probe")
    monkeypatch.setenv("TEST_PORT", str(port(server)))
    assert f"web port {port(server)} from $TEST_PORT listening" in stacks(project, "--probe")


@pytest.mark.parametrize("bad", ["70000", "-1", "eighty"])
def test_a_bad_port_is_refused_and_not_echoed(tmp_path, monkeypatch, bad):
    project = declare(tmp_path, processes=f"process,port,port_env\nweb,{bad},TEST_PORT\n")
    assert "web unreadable port" in stacks(project)
    assert "processes.csv gives web a port" in lanewatch(project, "stacks", "--probe").err
    monkeypatch.setenv("TEST_PORT", bad)
    done = lanewatch(project, "stacks", "--probe")
    assert done.status == 2
    assert "$TEST_PORT gives web a port" in done.err
    assert bad not in done.err
