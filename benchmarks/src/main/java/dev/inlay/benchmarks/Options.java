package dev.inlay.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import joptsimple.OptionParser;
import joptsimple.OptionSet;

/** The command line, which forks receive too. */
final class Options {
    static final String USAGE = """
            Usage: benchmarks/run [option...] [word...]

            Runs the contenders whose name, such as scan/lineitem/zstd/1c/inlay, holds every word.
            A word may be a regular expression, or alternatives with commas: scan lineitem 1c inlay,trino

              --list            print the names and stop
              --prepare         build, generate the missing inputs, and stop
              --check           run each contender once, to check its result
              --long            warm up and measure four times as long
              --jvm=OPTION      pass an option to every measured JVM; may be repeated
              --profile=NAME    async, or a JMH profiler such as gc
              --no-vector       run Inlay without the Vector API's flag
              --jdk17           run Inlay on JDK 17
              --lint            build with the formatter and Error Prone on JDK 25, and stop
            """;

    private final List<String> arguments;
    private final OptionSet parsed;
    private final List<Pattern> words = new ArrayList<>();

    Options(List<String> arguments) {
        OptionParser parser = new OptionParser(false);
        for (String flag : List.of("help", "list", "prepare", "check", "long", "no-vector", "jdk17")) {
            parser.accepts(flag);
        }
        parser.accepts("jvm").withRequiredArg();
        parser.accepts("profile").withRequiredArg();
        this.arguments = arguments;
        this.parsed = parser.parse(arguments.toArray(String[]::new));
        for (Object argument : parsed.nonOptionArguments()) {
            for (String word : argument.toString().split("[/ ]", -1)) {
                if (!word.isEmpty()) {
                    words.add(Pattern.compile(word.replace(',', '|')));
                }
            }
        }
    }

    List<String> arguments() {
        return arguments;
    }

    boolean has(String flag) {
        return parsed.has(flag);
    }

    List<String> values(String option) {
        return parsed.valuesOf(option).stream().map(Object::toString).toList();
    }

    /** Whether each word of the command line matches a whole word of {@code id}. */
    boolean selects(String id) {
        return words.stream().allMatch(word -> Stream.of(id.split("/", -1)).anyMatch(word.asMatchPredicate()));
    }
}
