/** What a folder holds: its data files, their partitions and their merged schema. Only reads. */
@NullMarked
package dev.inlay.dataset.layout;

import org.jspecify.annotations.NullMarked;
