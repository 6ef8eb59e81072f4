"""Which of a computer's addresses goes into invitations."""

from types import SimpleNamespace

import pytest

from holotable.server import addresses

WIFI = "Intel(R) Wi-Fi 6 AX201 160MHz"


@pytest.mark.parametrize(
    ("adapters", "routed", "expected"),
    [
        ({"lo": "127.0.0.1", "eth0": "203.0.113.5"}, "203.0.113.5", None),
        ({"docker0": "172.17.0.1", "wlan0": "172.20.10.2"}, None, "172.20.10.2"),
        ({"virbr0": "192.168.122.1", "en0": "10.0.0.7"}, None, "10.0.0.7"),
        (
            {"eth0": "10.0.0.7", "wlan0": "192.168.1.20", "v6": ("fe80::1", 0, 2)},
            None,
            "192.168.1.20",
        ),
        ({"Unplugged Ethernet": "192.168.0.9", WIFI: "10.0.0.7"}, "10.0.0.7", "10.0.0.7"),
        ({"Hyper-V Virtual Ethernet Adapter": "192.168.48.1", WIFI: "10.0.0.7"}, None, "10.0.0.7"),
        ({"WireGuard Tunnel": "10.2.0.2", WIFI: "172.20.10.2"}, "10.2.0.2", "172.20.10.2"),
        # An external Hyper-V switch takes over the real adapter's address.
        (
            {"Hyper-V Virtual Adapter": "192.168.48.1", "Hyper-V Virtual Adapter #2": "10.0.0.7"},
            "10.0.0.7",
            "10.0.0.7",
        ),
    ],
)
def test_the_home_networks_address_is_preferred(monkeypatch, adapters, routed, expected):
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in adapters.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(addresses, "source_address", lambda destination: routed)
    assert addresses.network_address() == expected


def test_the_system_says_which_address_a_route_starts_from():
    assert addresses.source_address("127.0.0.1") == "127.0.0.1"
