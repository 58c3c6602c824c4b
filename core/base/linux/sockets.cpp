#include "core/base/platform.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

namespace es::platform {
namespace {

qint64 bytesMoved(ssize_t result)
{
    return result >= 0 ? result : errno == EAGAIN || errno == EINTR ? 0 : -1;
}

} // namespace

void allowManySockets()
{
    rlimit files = {};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

void keepAlive(qintptr socket)
{
    const auto set = [socket](int level, int option, int value) {
        setsockopt(static_cast<int>(socket), level, option, &value, sizeof value);
    };
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 20);
    set(IPPROTO_TCP, TCP_KEEPCNT, 6);
}

void finishWriting(qintptr socket)
{
    shutdown(static_cast<int>(socket), SHUT_WR);
}

// The system always hands out the lowest free number.
bool isAmongLastDescriptors(qintptr socket, int count)
{
    rlimit files = {};
    return getrlimit(RLIMIT_NOFILE, &files) == 0 && static_cast<rlim_t>(socket + count) >= files.rlim_cur;
}

qintptr duplicateSocket(qintptr socket)
{
    return fcntl(static_cast<int>(socket), F_DUPFD_CLOEXEC, 0);
}

void closeSocket(qintptr socket)
{
    close(static_cast<int>(socket));
}

qint64 receiveSome(qintptr socket, std::span<char> buffer)
{
    const ssize_t size = recv(static_cast<int>(socket), buffer.data(), buffer.size(), MSG_DONTWAIT);
    return size == 0 ? -1 : bytesMoved(size);
}

qint64 sendSome(qintptr socket, std::string_view first, std::string_view second)
{
    std::array<iovec, 2> parts{{{const_cast<char *>(first.data()), first.size()},
                                {const_cast<char *>(second.data()), second.size()}}};
    msghdr message = {};
    message.msg_iov = parts.data();
    message.msg_iovlen = parts.size();
    return bytesMoved(sendmsg(static_cast<int>(socket), &message, MSG_DONTWAIT | MSG_NOSIGNAL));
}

} // namespace es::platform
