package dev.inlay.cli.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.text.TextOptions;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class FlagHintsTest {
    @Test
    void everyOptionThatTheLibraryMayRecommendHasAFlagThatExists() {
        assertThat(Arrays.stream(TextOptions.class.getMethods())
                        .map(Method::getName)
                        .filter(name -> name.startsWith("with") && !FlagHints.FLAGS.containsKey(name)))
                .containsOnly("withProgress", "withThreads", "withPreferredDelimiter", "withoutDelimiter");
        assertThat(new CommandLine(new ConvertCommand())
                        .getCommandSpec()
                        .optionsMap()
                        .keySet())
                .containsAll(FlagHints.FLAGS.values().stream()
                        .map(flag -> flag.replaceFirst(" .*", ""))
                        .toList());
    }
}
