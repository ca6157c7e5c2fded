// How ranks find each other. Each gets a socket to rank 0, and rank 0 one to each.
#pragma once

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <cstring>

#include "protocol.hpp"

namespace kg {

struct Links {
  int rank = 0, size = 1;
  // On rank 0, those of ranks 1 and up.
  std::vector<int> sockets;
  std::vector<pid_t> children;
};

inline double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

[[noreturn]] inline void giveUp(const std::string& why) {
  std::fprintf(stderr, "Rendezvous failed: %s\n", why.c_str());
  _exit(1);
}

inline bool sendAll(int socket, const void* data, size_t bytes) {
  for (ssize_t sent = 0; bytes > 0; bytes -= sent, data = static_cast<const char*>(data) + sent) {
    sent = send(socket, data, bytes, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    sent = std::max<ssize_t>(sent, 0);
  }
  return true;
}

// With a negative time it waits for good.
inline bool receiveAll(int socket, void* data, size_t bytes, int milliseconds = -1) {
  for (ssize_t got = 0; bytes > 0; bytes -= got, data = static_cast<char*>(data) + got) {
    pollfd waiting{socket, POLLIN, 0};
    const int ready = poll(&waiting, 1, milliseconds);
    got = ready > 0 ? recv(socket, data, bytes, 0) : ready;
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    got = std::max<ssize_t>(got, 0);
  }
  return true;
}

// Starts the other ranks as children, which die with their parent and leave the printing to it.
inline Links forkRanks(int size) {
  Links links{0, size, {}, {}};
  for (int rank = 1; rank < size; rank++) {
    int pair[2];
    const pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0 ? fork() : -1;
    if (child < 0) giveUp("cannot start rank " + std::to_string(rank) + ": " + std::strerror(errno));
    close(pair[child == 0 ? 0 : 1]);
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      for (int socket : links.sockets) close(socket);
      if (!std::freopen("/dev/null", "w", stdout)) _exit(1);
      return {rank, size, {pair[1]}, {}};
    }
    links.sockets.push_back(pair[0]);
    links.children.push_back(child);
  }
  return links;
}

// Joins ranks that a launcher has started.
class Rendezvous {
 public:
  Rendezvous(const std::string& address, int rank, int size, const Arguments& arguments, double waitSeconds)
      : address(address), waited(std::to_string(std::lround(waitSeconds)) + " s"), deadline(now() + waitSeconds), hello{kMagic, 0, rank, size} {
    for (const std::string& word : arguments.words) {
      for (char letter : word) hello.task = hello.task * 131 + letter;
    }
  }

  Links join() const { return {hello.rank, hello.size, hello.rank == 0 ? admit() : std::vector<int>{call()}, {}}; }

 private:
  static constexpr uint64_t kMagic = 0x6b6e6f776e676431;

  // `task` keeps apart ranks that have got to different cases of a suite.
  struct Hello {
    uint64_t magic, task;
    int32_t rank, size;
  };

  addrinfo* resolve() const {
    const size_t colon = address.rfind(':');
    if (colon == std::string::npos || colon == 0) refuse("KNOWNGOOD_RENDEZVOUS", "host:port", address);
    const std::string host = address[0] == '[' ? address.substr(1, colon - 2) : address.substr(0, colon);
    addrinfo hints{}, *found = nullptr;
    hints.ai_socktype = SOCK_STREAM;
    const int error = getaddrinfo(host.c_str(), address.c_str() + colon + 1, &hints, &found);
    if (error != 0) giveUp("cannot look up " + address + ": " + gai_strerror(error));
    return found;
  }

  // A host's own name often means its loopback address to itself alone, so rank 0 listens on all addresses, unless
  // loopback was asked for in so many words.
  int listenOnPort() const {
    const bool isLocal = address.rfind("127.", 0) == 0 || address.rfind("localhost:", 0) == 0 || address.rfind("[::1]", 0) == 0;
    const addrinfo* own = resolve();
    sockaddr_storage where{};
    std::memcpy(&where, own->ai_addr, own->ai_addrlen);
    if (!isLocal && own->ai_family == AF_INET) reinterpret_cast<sockaddr_in&>(where).sin_addr.s_addr = INADDR_ANY;
    if (!isLocal && own->ai_family == AF_INET6) reinterpret_cast<sockaddr_in6&>(where).sin6_addr = in6addr_any;
    const int listener = socket(own->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0), on = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(listener, reinterpret_cast<sockaddr*>(&where), own->ai_addrlen) != 0 || listen(listener, SOMAXCONN) != 0) {
      giveUp("rank 0 cannot listen on " + address + ": " + std::strerror(errno));
    }
    return listener;
  }

  std::vector<int> admit() const {
    const int listener = listenOnPort();
    std::vector<int> sockets(hello.size - 1, -1);
    for (int absent = hello.size - 1; absent > 0;) {
      if (now() > deadline) {
        const int first = std::find(sockets.begin(), sockets.end(), -1) - sockets.begin() + 1;
        giveUp("rank " + std::to_string(first) + (absent > 1 ? " and " + std::to_string(absent - 1) + " more" : "") + " did not join within " + waited);
      }
      pollfd waiting{listener, POLLIN, 0};
      const int caller = poll(&waiting, 1, 200) > 0 ? accept4(listener, nullptr, nullptr, SOCK_CLOEXEC) : -1;
      if (caller < 0) continue;
      Hello said;
      if (receiveAll(caller, &said, sizeof said, 2000) && isOurs(said) && said.rank > 0 && said.rank < hello.size && sockets[said.rank - 1] < 0) {
        sockets[said.rank - 1] = prompt(caller);
        absent--;
      } else {
        close(caller);
      }
    }
    close(listener);
    for (int socket : sockets) sendAll(socket, &hello, sizeof hello);
    return sockets;
  }

  // Rank 0 answers once all have joined.
  int call() const {
    const addrinfo* found = resolve();
    for (; now() < deadline; usleep(100000)) {
      for (const addrinfo* each = found; each; each = each->ai_next) {
        const int link = socket(each->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        // This also bounds connect().
        const timeval limit{5, 0};
        setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
        Hello said;
        if (connect(link, each->ai_addr, each->ai_addrlen) == 0 && sendAll(link, &hello, sizeof hello) &&
            receiveAll(link, &said, sizeof said, std::max(0.0, deadline - now()) * 1000 + 1000) && isOurs(said) && said.rank == 0) {
          return prompt(link);
        }
        close(link);
      }
    }
    giveUp("rank 0 at " + address + " did not gather all ranks within " + waited);
  }

  bool isOurs(const Hello& said) const { return said.magic == kMagic && said.task == hello.task && said.size == hello.size; }

  static int prompt(int socket) {
    const int on = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return socket;
  }

  const std::string address, waited;
  const double deadline;
  Hello hello;
};

// Whether a launcher has started this process as one rank.
inline bool isLaunched() { return std::getenv("KNOWNGOOD_RANK") != nullptr; }

inline int variable(const char* name, int least, int most) {
  const char* text = std::getenv(name);
  char* end = nullptr;
  const long value = text ? std::strtol(text, &end, 10) : 0;
  if (!text || end == text || *end != '\0' || value < least || value > most) {
    refuse(name, "from " + std::to_string(least) + " to " + std::to_string(most), text ? text : "");
  }
  return value;
}

inline Links joinLaunchedRanks(const Arguments& arguments, double waitSeconds) {
  const int size = variable("KNOWNGOOD_WORLD_SIZE", 1, 65536), rank = variable("KNOWNGOOD_RANK", 0, size - 1);
  const char* address = std::getenv("KNOWNGOOD_RENDEZVOUS");
  return size == 1 ? Links() : Rendezvous(address ? address : "", rank, size, arguments, waitSeconds).join();
}

}  // namespace kg
