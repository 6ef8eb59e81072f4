"""How other machines can reach this one."""

from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

# In order of how likely each is to be the network that the players' phones are on.
_PRIVATE = [ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = ("br-", "bridge", "docker", "tun", "utun", "vbox", "veth", "virbr", "virtualbox", "vm")


def network_address() -> str | None:
    """This machine's address on its home network. A public address is never chosen."""
    candidates = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), rank, each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        for rank, network in enumerate(_PRIVATE)
        if isinstance(each.ip, str) and ip_address(each.ip) in network
    ]
    return min(candidates)[2] if candidates else None


def is_local(url: str) -> bool:
    """Whether an address means "this machine" to whoever uses it."""
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
