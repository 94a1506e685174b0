/** Thrift's compact protocol, and the one structure that footers are both read and written through. Not exported. */
@NullMarked
package dev.inlay.format.thrift;

import org.jspecify.annotations.NullMarked;
