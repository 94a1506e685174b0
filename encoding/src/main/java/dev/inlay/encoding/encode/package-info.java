/**
 * Values and levels to bytes. Numbers of every width arrive as longs, sign-extended and floats as raw bits, so each
 * encoding is written once. Nothing here knows of pages, schemas or threads.
 */
@NullMarked
package dev.inlay.encoding.encode;

import org.jspecify.annotations.NullMarked;
