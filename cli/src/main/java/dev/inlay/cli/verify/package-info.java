/** The {@code verify} command: it decodes every value, and holds what the metadata claims against them. */
@NullMarked
package dev.inlay.cli.verify;

import org.jspecify.annotations.NullMarked;
