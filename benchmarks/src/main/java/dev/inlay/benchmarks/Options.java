package dev.inlay.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import joptsimple.OptionParser;
import joptsimple.OptionSet;

/** The command line, which forks receive too. */
final class Options {
    static final String USAGE = """
            Usage: benchmarks/run [option...] [word...]

            Runs the contenders whose name, such as scan/main/lineitem/zstd/1c/inlay, holds every word.
            A word may be a regular expression, or alternatives with commas: scan lineitem 1c inlay,trino

              --list            print the names and stop
              --except=WORDS    leave out the names that hold all these words, joined by /; may be repeated
              --prepare         build, generate the missing inputs, and stop
              --check           run each contender once, to check its result
              --long            warm up and measure four times as long
              --isolated        give each case JVMs of its own
              --jvm=OPTION      pass an option to every measured JVM; may be repeated
              --profile=NAME    async, or a JMH profiler such as gc
              --no-vector       run Inlay without the Vector API's flag
              --no-native       run Inlay without the native codecs
              --jdk17           run Inlay on JDK 17
              --beside=CHANGES  also run Inlay with these, such as jdk17,no-vector or a JVM option; may be repeated
              --csv=FILE        where the results go; benchmarks/target/results.csv by default
              --from=FILE       report the results in this CSV instead of measuring; may be repeated
              --chart=FILE      draw the speedups as SVG
              --lint            build with the formatter and Error Prone on JDK 25, and stop
            """;

    private final List<String> arguments;
    private final OptionSet parsed;
    private final List<Variant> variantsBeside;
    private final List<Pattern> words;
    private final List<List<Pattern>> exceptions;

    Options(List<String> arguments) {
        OptionParser parser = new OptionParser(false);
        Stream.concat(Stream.of("help", "list", "prepare", "check", "long", "isolated"), Variant.NAMED.stream())
                .forEach(parser::accepts);
        for (String option : List.of("except", "jvm", "profile", "beside", "csv", "from", "chart")) {
            parser.accepts(option).withRequiredArg();
        }
        this.arguments = arguments;
        this.parsed = parser.parse(arguments.toArray(String[]::new));
        this.variantsBeside = values("beside").stream()
                .map(changes -> new Variant(List.of(changes.split(",", -1))))
                .distinct()
                .toList();
        this.words = parsed.nonOptionArguments().stream()
                .flatMap(argument -> patterns(argument.toString()).stream())
                .toList();
        this.exceptions = values("except").stream().map(Options::patterns).toList();
    }

    private static List<Pattern> patterns(String words) {
        return Stream.of(words.split("[/ ]", -1))
                .filter(word -> !word.isEmpty())
                .map(word -> Pattern.compile(word.replace(',', '|')))
                .toList();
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

    /** By how much to lengthen warm-up and measurement. */
    int stretch() {
        return has("long") ? 4 : 1;
    }

    Variant variant() {
        return new Variant(Variant.NAMED.stream().filter(this::has).toList());
    }

    List<Variant> variantsBeside() {
        return variantsBeside;
    }

    Path csv() {
        return has("csv")
                ? Path.of(values("csv").get(0))
                : Path.of(System.getProperty("inlay.root"), "benchmarks/target/results.csv");
    }

    /** Whether each word of the command line matches a whole word of {@code id}, and no exception does so. */
    boolean selects(String id) {
        return matches(words, id) && exceptions.stream().noneMatch(exception -> matches(exception, id));
    }

    private static boolean matches(List<Pattern> words, String id) {
        return words.stream().allMatch(word -> Stream.of(id.split("/", -1)).anyMatch(word.asMatchPredicate()));
    }
}
