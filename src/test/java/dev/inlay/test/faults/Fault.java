package dev.inlay.test.faults;

/** What goes wrong at one call to storage, on whichever thread makes it. */
enum Fault {
    /** The call throws an IOException, and later ones work. */
    IO_ERROR,
    /** From this call on, all that needs room on the disk throws an IOException. */
    FULL_DISK,
    /** The user's storage has a bug. */
    EXCEPTION,
    ERROR,
    OUT_OF_MEMORY,
    /** The thread that runs the job is interrupted. */
    INTERRUPT,
    /** Another thread closes what the job has named. */
    CLOSE
}
