"""The explorer's server, started from Python."""

import json
import socket
import threading
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import concepta
import definitions as oracle
import numpy
import pandas
import pytest

HIKES = oracle.EXAMPLES / "hikes.csv"
fetch = build_opener(ProxyHandler({})).open


def info(server, **headers):
    with fetch(Request(server.url + "api/info", headers=headers)) as response:
        return json.load(response)


@pytest.mark.parametrize("given", [str, pandas.read_csv, concepta.read, concepta.build])
def test_any_data_is_served(given):
    with concepta.serve(given(HIKES), port=0) as server:
        told = info(server)
    assert (told["objects"], told["attributes"]) == concepta.read(HIKES).shape


def test_a_matrix_takes_names():
    with concepta.serve(numpy.eye(2), attributes=["up", "down"], port=0) as server:
        request = Request(server.url + "api/view", b"{}", {"Content-Type": "application/json"})
        with fetch(request) as response:
            assert b"down" in response.read()


def test_a_lattice_of_events_has_its_timeline():
    with concepta.serve(concepta.build(HIKES, time="walked"), port=0) as server:
        assert info(server)["span"]["events"] == 12


def test_a_store_is_followed_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with concepta.Stream("shop.concepta") as shop:
        shop.push({"tea"})
        with concepta.serve("shop.concepta", port=0) as server:
            monkeypatch.chdir(tmp_path.parent)
            shop.push({"jam"})
            shop.commit()
            assert info(server)["span"]["events"] == 2


def test_it_is_for_this_machine_and_its_own_page():
    with concepta.serve(HIKES, port=0) as server:
        assert urlsplit(server.url).hostname == "127.0.0.1"
        with pytest.raises(HTTPError, match="403") as refusal:
            info(server, Origin="http://other.example")
        refusal.value.close()
        assert f'href="{server.url}"' in server._repr_html_()


def test_closing_ends_a_wait_and_frees_the_port():
    server = concepta.serve(HIKES, port=0)
    port = urlsplit(server.url).port
    with pytest.raises(concepta.FileError, match="cannot listen"):
        concepta.serve(HIKES, port=port)
    assert not server.closed
    threading.Timer(0.01, server.close).start()
    server.wait()
    assert server.closed and server._repr_html_() is None
    socket.create_server(("127.0.0.1", port)).close()


def test_a_limit_is_refused():
    with pytest.raises(concepta.UsageError, match="limit= does not apply"):
        concepta.serve(HIKES, port=0, limit=5)
