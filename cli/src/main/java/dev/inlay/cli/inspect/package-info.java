/** The {@code inspect} command: what footers say, summed up as text, JSON or a page. It decodes no data. */
@NullMarked
package dev.inlay.cli.inspect;

import org.jspecify.annotations.NullMarked;
