#pragma once

namespace adit::os {

/// PID 1 of a container inherits every orphan, and must reap it. As PID 1 this returns in a child, and the
/// parent only reaps, passes signals on, and exits with the child's code. Being apart, it can never take the
/// exit status of a worker or a healing command. Call it before the program has another thread.
void serve_as_init_if_pid_1();

}  // namespace adit::os
