// One thread for each CPU that the process may use.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <functional>
#include <thread>
#include <vector>

namespace kg {

// The threads live on and stay on their CPUs, so that a slice of an array keeps to the memory node that first touched it.
class Threads {
 public:
  using Work = std::function<void(size_t thread, size_t begin, size_t end)>;

  Threads() {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
      if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
    }
    if (cpus.empty()) cpus.push_back(0);
    pthread_barrier_init(&gate, nullptr, cpus.size() + 1);
    for (size_t thread = 0; thread < cpus.size(); thread++) threads.emplace_back([this, thread] { serve(thread); });
  }

  ~Threads() {
    work = nullptr;
    pthread_barrier_wait(&gate);
    for (std::thread& thread : threads) thread.join();
    pthread_barrier_destroy(&gate);
  }

  // Gives each thread a slice of [0, count) that starts on a multiple of 512, and waits for all.
  void split(size_t count, const Work& each) {
    work = &each;
    total = count;
    pthread_barrier_wait(&gate);
    pthread_barrier_wait(&gate);
  }

  std::vector<int> cpus;

 private:
  void serve(size_t thread) {
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET(cpus[thread], &own);
    sched_setaffinity(0, sizeof own, &own);
    for (pthread_barrier_wait(&gate); work; pthread_barrier_wait(&gate)) {
      const size_t slice = (total / cpus.size() / 512 + 1) * 512;
      (*work)(thread, std::min(total, thread * slice), std::min(total, (thread + 1) * slice));
      pthread_barrier_wait(&gate);
    }
  }

  std::vector<std::thread> threads;
  pthread_barrier_t gate;
  const Work* work = nullptr;
  size_t total = 0;
};

}  // namespace kg
