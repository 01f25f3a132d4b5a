// Single keys from the terminal that Adit runs in.
#pragma once

#include <string>

namespace adit::os {

/// Lets read_keys() use the terminal, if standard input and standard error are one. It forks a process that
/// restores the terminal if this one dies, since no handler runs at SIGKILL. Call it before the program has
/// another thread.
void prepare_keyboard();

/// Returns whether keys can be read now. They cannot in a background job, whose keyboard is the shell's.
bool has_keyboard();

/// Returns what has been typed since the last call, and never waits. From the first call on, the terminal
/// neither echoes nor waits for Enter. Ctrl-C, Ctrl-Z and Ctrl-S work as ever.
std::string read_keys();

/// Puts the terminal back as read_keys() found it.
void release_keyboard();

}  // namespace adit::os
