package dev.inlay.test.faults;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A test that only {@code mvn verify -Pextremes} runs. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(named = "inlay.extremes", matches = "true")
@interface Slow {}
