"""How other machines can reach this one."""

import socket
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr
from msgspec import Struct

# In order of how likely each is to be the network that the players' phones are on.
_PRIVATE = [ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
# Linux and macOS name an adapter by its device, and Windows by its driver's description.
_VIRTUAL_DEVICES = (
    "br-",
    "bridge",
    "docker",
    "ppp",
    "tun",
    "utun",
    "vbox",
    "veth",
    "virbr",
    "vm",
    "wg",
)
_VIRTUAL_DRIVERS = ("hyper-v", "tap-", "tunnel", "virtual", "vpn", "wireguard")
_UNUSED_ADDRESS = "192.0.2.1"  # reserved for documentation, so only a default route covers it


class NetworkAddress(Struct, frozen=True):
    address: str
    adapter: str

    @property
    def is_virtual(self) -> bool:
        name = self.adapter.lower()
        return name.startswith(_VIRTUAL_DEVICES) or any(word in name for word in _VIRTUAL_DRIVERS)


def network_addresses() -> list[NetworkAddress]:
    """This machine's addresses on private networks. A public address is never among them."""
    return [
        NetworkAddress(each.ip, adapter.nice_name)
        for network in _PRIVATE
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and ip_address(each.ip) in network
    ]


def network_address() -> str | None:
    """The address of the default route, unless that is a VPN's. Failing that, the likeliest one."""
    candidates, routed = network_addresses(), source_address(_UNUSED_ADDRESS)

    def rank(each: NetworkAddress) -> tuple[bool, bool]:
        return each.is_virtual, each.address != routed

    return min(candidates, key=rank).address if candidates else None


def source_address(destination: str) -> str | None:
    """The address from which this machine would reach another. Asking sends no packet."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect((destination, 9))
        except OSError:
            return None
        return str(probe.getsockname()[0])


def is_local(url: str) -> bool:
    """Whether an address means "this machine" to whoever uses it."""
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
