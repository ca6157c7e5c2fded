// The ranks of a run, and what they tell each other outside the library under test.
#pragma once

#include <sys/wait.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

#include "rendezvous.hpp"

namespace kg {

// A collective whose peer has gone never returns. So a thread watches the sockets and the clock, and ends the process.
class Team {
 public:
  // `onTick` runs on that thread, a few times a second and before it ends the process.
  Team(Links links, double stallSeconds, std::function<void()> onTick)
      : rank(links.rank), size(links.size), links(links), stallSeconds(stallSeconds), onTick(onTick), watcher([this] { watch(); }) {}

  // Every rank gets every rank's `own`, which must be of one length on all. It is also a barrier.
  template <typename Value>
  std::vector<Value> share(const std::vector<Value>& own) {
    const size_t bytes = own.size() * sizeof(Value);
    std::vector<Value> all(own.size() * size);
    if (rank == 0) {
      std::copy(own.begin(), own.end(), all.begin());
      for (int other = 1; other < size; other++) {
        if (!receiveAll(links.sockets[other - 1], &all[own.size() * other], bytes)) lose(other - 1);
      }
      for (int other = 1; other < size; other++) {
        if (!sendAll(links.sockets[other - 1], all.data(), bytes * size)) lose(other - 1);
      }
    } else if (!sendAll(links.sockets[0], own.data(), bytes) || !receiveAll(links.sockets[0], all.data(), bytes * size)) {
      lose(0);
    }
    lastProgress = now();
    return all;
  }

  template <typename Value>
  std::vector<Value> shareOne(const Value& own) {
    return share(std::vector<Value>{own});
  }

  // Each time as the slowest rank had it. All ranks thus have the same samples, and stop sampling together.
  std::vector<double> slowest(std::vector<double> seconds) {
    const std::vector<double> all = share(seconds);
    for (size_t index = 0; index < all.size(); index++) seconds[index % seconds.size()] = std::max(seconds[index % seconds.size()], all[index]);
    return seconds;
  }

  // After this a rank may end without alarming the others.
  void part() {
    isParting = true;
    shareOne(0);
    hasParted = true;
    watcher.join();
    for (pid_t child : links.children) waitpid(child, nullptr, 0);
  }

  const int rank, size;

 private:
  [[noreturn]] void fail(const std::string& why) {
    ending.lock();
    onTick();
    std::fprintf(stderr, "%s\n", why.c_str());
    _exit(1);
  }

  [[noreturn]] void lose(size_t link) {
    std::string how = "has ended, or its connection broke";
    int ending = 0;
    if (link < links.children.size()) usleep(200000);
    if (link < links.children.size() && waitpid(links.children[link], &ending, WNOHANG) > 0) {
      how = WIFSIGNALED(ending) ? std::string("died: ") + strsignal(WTERMSIG(ending)) : "ended with status " + std::to_string(WEXITSTATUS(ending));
    }
    fail("Rank lost: rank " + std::to_string(rank == 0 ? link + 1 : 0) + " " + how);
  }

  void watch() {
    std::vector<pollfd> sockets;
    for (int socket : links.sockets) sockets.push_back({socket, POLLRDHUP, 0});
    while (!hasParted) {
      poll(sockets.data(), sockets.size(), 100);
      for (size_t link = 0; link < sockets.size(); link++) {
        if (sockets[link].revents && !isParting) lose(link);
      }
      if (now() - lastProgress > stallSeconds) {
        fail("RCCL failure: the ranks made no progress for " + std::to_string(std::lround(stallSeconds)) + " s. One hangs, or a link is down.");
      }
      const std::lock_guard<std::mutex> lock(ending);
      onTick();
    }
  }

  const Links links;
  const double stallSeconds;
  const std::function<void()> onTick;
  std::atomic<double> lastProgress{now()};
  std::atomic<bool> isParting{false}, hasParted{false};
  std::mutex ending;
  std::thread watcher;
};

}  // namespace kg
