// Asks the GPU a question from another process.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

namespace kg {

// Gives the exit status of `ask`, run in a child, or -1 if that died. A GPU runtime does not survive a fork, so this
// must come before the first use of one.
template <typename Ask>
int askChild(Ask ask) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) _exit(ask());
  int ending = 0;
  return child > 0 && waitpid(child, &ending, 0) == child && WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
}

}  // namespace kg
