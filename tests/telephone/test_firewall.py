import socket
from ipaddress import ip_address, ip_network

from hypothesis import given
from hypothesis import strategies as st

from callers.sip import datagrams, udp_socket
from persv.telephone.firewall import admit_only

hosts = st.integers(1, 30).map(lambda last: f"127.0.{last % 3}.{last}")
networks = st.builds(lambda host, bits: ip_network((host, bits), strict=False), hosts, st.integers(22, 32))


@given(st.lists(networks | st.just(ip_network("::1")), max_size=5), hosts)
def test_the_kernel_admits_what_ipaddress_would(peers, host):
    with udp_socket("127.0.0.1") as receiver, udp_socket(host) as sender, udp_socket("127.1.0.1") as last:
        admit_only(receiver.fileno(), [*peers, ip_network("127.1.0.1")])
        sender.sendto(b"in question", receiver.getsockname())
        last.sendto(b"last", receiver.getsockname())
        receiver.settimeout(30)
        assert (receiver.recv(99) != b"last") == any(ip_address(host) in peer for peer in peers)


def test_ports_and_a_socket_of_both_families():
    with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as receiver, udp_socket("127.0.0.1") as named:
        receiver.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        receiver.bind(("::ffff:127.0.0.1", 0))
        admit_only(receiver.fileno(), [ip_network("127.0.0.1")], named.getsockname()[1])
        with udp_socket("127.0.0.1") as other:
            other.sendto(b"other", ("127.0.0.1", receiver.getsockname()[1]))
        named.sendto(b"named", ("127.0.0.1", receiver.getsockname()[1]))
        receiver.settimeout(30)
        assert next(datagrams(receiver)) == b"named"
