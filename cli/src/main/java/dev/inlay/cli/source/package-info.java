/** From the paths on a command line to files, folders and scans, on disk, on S3 or on the web. */
@NullMarked
package dev.inlay.cli.source;

import org.jspecify.annotations.NullMarked;
