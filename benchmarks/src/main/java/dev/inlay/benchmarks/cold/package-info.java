/** Programs that print one value of the first row of lineitem. Each loads no more classes than its library needs. */
@NullMarked
package dev.inlay.benchmarks.cold;

import org.jspecify.annotations.NullMarked;
