/*
 * bareloop PORT BYTES - the limit that a server on this machine can approach.
 *
 * One epoll loop that answers each read with the same frame of BYTES bytes, and parses nothing. It suits only
 * wsload, which has one message in flight and a fixed handshake key. Like our server, it polls for a moment
 * before it sleeps.
 */

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { MOMENT_NS = 100000, MOST_EVENTS = 256 };

static const char upgraded[] =
    "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
    "Connection: Upgrade\r\nSec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n";
static const char healthy[] = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
static const char opening[] = "{\"type\":\"observation\",\"data\":\"";

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int wait_for_events(int epoll, struct epoll_event *ready)
{
    const int64_t began = nanoseconds();
    int count;
    while ((count = epoll_wait(epoll, ready, MOST_EVENTS, 0)) == 0 && nanoseconds() - began < MOMENT_NS)
        sched_yield();
    return count > 0 ? count : epoll_wait(epoll, ready, MOST_EVENTS, -1);
}

static void watch(int epoll, int descriptor)
{
    const int one = 1;
    struct epoll_event event = {EPOLLIN, {.fd = descriptor}};
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &one, sizeof one);
    epoll_ctl(epoll, EPOLL_CTL_ADD, descriptor, &event);
}

static void answer(int client, const unsigned char *frame, size_t length)
{
    char input[4096];
    const ssize_t size = recv(client, input, sizeof input, 0);
    if (size <= 0)
        close(client);
    else if (input[0] != 'G')
        send(client, frame, length, MSG_NOSIGNAL);
    else if (size > 5 && input[5] == 'w')
        send(client, upgraded, sizeof upgraded - 1, MSG_NOSIGNAL);
    else
        send(client, healthy, sizeof healthy - 1, MSG_NOSIGNAL);
}

int main(int argc, char **argv)
{
    const size_t bytes = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
    static unsigned char frame[1 << 20];
    if (bytes < sizeof opening + 2 || bytes > sizeof frame - 10) {
        fputs("usage: bareloop PORT BYTES\n", stderr);
        return 2;
    }
    const size_t extra = bytes < 126 ? 0 : bytes <= 0xffff ? 2 : 8;
    frame[0] = 0x81;
    frame[1] = (unsigned char)(extra == 0 ? bytes : extra == 2 ? 126 : 127);
    for (size_t index = 0; index < extra; index++)
        frame[2 + index] = (unsigned char)(bytes >> 8 * (extra - 1 - index));
    unsigned char *text = frame + 2 + extra;
    memset(text, 'x', bytes);
    memcpy(text, opening, sizeof opening - 1);
    text[bytes - 2] = '"';
    text[bytes - 1] = '}';

    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)strtoul(argv[1], NULL, 10)),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    const int epoll = epoll_create1(0);
    if (listener < 0 || bind(listener, (const struct sockaddr *)&address, sizeof address)
        || listen(listener, 4096)) {
        perror("bareloop");
        return 1;
    }
    watch(epoll, listener);

    for (;;) {
        struct epoll_event ready[MOST_EVENTS];
        const int count = wait_for_events(epoll, ready);
        for (int index = 0; index < count; index++) {
            if (ready[index].data.fd == listener)
                watch(epoll, accept(listener, NULL, NULL));
            else
                answer(ready[index].data.fd, frame, 2 + extra + bytes);
        }
    }
}
