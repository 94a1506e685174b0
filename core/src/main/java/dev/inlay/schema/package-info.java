/** Types, fields and leaf columns, with legacy list and map forms already resolved. Uses only the errors. */
@NullMarked
package dev.inlay.schema;

import org.jspecify.annotations.NullMarked;
