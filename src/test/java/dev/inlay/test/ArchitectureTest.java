package dev.inlay.test;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of docs/architecture.md, held against the compiled classes. A rule that finds no class fails too. */
class ArchitectureTest {
    private static final List<String> MODULES = List.of(
            "core", "encoding", "codec", "format", "reader", "writer", "dataset", "s3", "arrow", "spark", "cli");

    /** Methods whose result depends on the JVM's default locale, time zone or charset. */
    private static final Pattern USES_A_DEFAULT = Pattern.compile(String.join(
            "|",
            "java.lang.String.(toLowerCase|toUpperCase|getBytes)\\(\\)",
            "java.lang.String.<init>\\(\\[B(, int, int)?\\)",
            "java.lang.String.format\\(java.lang.String.*",
            "java.io.(InputStreamReader|OutputStreamWriter).<init>\\([^,]*\\)",
            "java.time.format.DateTimeFormatter.ofPattern\\([^,]*\\)",
            "java.time.format.DateTimeFormatterBuilder.toFormatter\\(\\)",
            "java.time.(Local|Zoned|Offset)\\w+.now\\(\\)",
            "java.\\S+.(systemDefault|systemDefaultZone|defaultCharset)\\(\\)",
            "java.util.(Locale|TimeZone).getDefault.*"));

    private static JavaClasses classes;

    @BeforeAll
    static void importClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        classes = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.inlay");
    }

    private static String moduleOf(JavaClass type) {
        String[] names = type.getPackageName().split("\\.", 0);
        if (names.length < 2 || !names[1].equals("inlay")) {
            return "outside";
        }
        return names.length > 2 && MODULES.contains(names[2]) ? names[2] : "core";
    }

    private static DescribedPredicate<JavaClass> in(List<String> modules) {
        return describe("lie in " + modules, type -> modules.contains(moduleOf(type)));
    }

    private static DescribedPredicate<JavaClass> inAllBut(String... modules) {
        List<String> others = new ArrayList<>(MODULES);
        others.removeAll(List.of(modules));
        return in(others);
    }

    /** So the writer never uses the reader, nor the reader the writer. */
    @ParameterizedTest
    @CsvSource({
        "core, core",
        "encoding, core encoding",
        "codec, core codec",
        "format, core codec format",
        "reader, core encoding codec format reader",
        "writer, core encoding codec format writer",
        "dataset, core encoding codec format reader writer dataset",
        "s3, core s3",
        "arrow, core codec format reader writer dataset arrow",
        "spark, core codec format reader writer spark",
        "cli, core codec format reader writer dataset s3 cli"
    })
    void aModuleUsesOnlyThoseItStandsOn(String module, String allowed) {
        noClasses()
                .that(in(List.of(module)))
                .should()
                .dependOnClassesThat(inAllBut(allowed.split(" ", 0)))
                .check(classes);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(classes);
    }

    /** The bridges also share core's small routines, such as bitmaps and widening, and nothing of the engine. */
    @ParameterizedTest
    @CsvSource({
        "cli, ''",
        "s3, dev.inlay.internal",
        "arrow, dev.inlay.internal dev.inlay.vector.internal",
        "spark, dev.inlay.internal dev.inlay.vector.internal"
    })
    void theCommandAndTheBridgesKeepToTheApi(String module, String shared) throws IOException {
        List<String> open = new ArrayList<>(List.of(shared.split(" ", 0)));
        for (String library : List.of("core", "codec", "format", "reader", "writer", "dataset", "bridges/s3")) {
            Path descriptor = Path.of(System.getProperty("inlay.root"), library, "src/main/java/module-info.java");
            Pattern.compile("exports ([\\w.]+);")
                    .matcher(Files.readString(descriptor))
                    .results()
                    .forEach(export -> open.add(export.group(1)));
        }
        noClasses()
                .that(in(List.of(module)))
                .should()
                .dependOnClassesThat(
                        inAllBut(module).and(describe("are no API", type -> !open.contains(type.getPackageName()))))
                .check(classes);
    }

    @Test
    void thereIsNoUnsafeAndNoNativeCode() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage("sun..", "jdk.internal..", "java.lang.foreign.."))
                .check(classes);
        noMethods().should().haveModifier(JavaModifier.NATIVE).check(classes);
    }

    @Test
    void onlyTheSparkSourceKnowsHadoopOrParquetJava() {
        noClasses()
                .that(inAllBut("spark"))
                .should()
                .dependOnClassesThat(resideInAnyPackage("org.apache.hadoop..", "org.apache.parquet.."))
                .check(classes);
    }

    @Test
    void nothingDependsOnTheDefaultLocaleTimeZoneOrCharset() {
        noClasses()
                .should()
                .callCodeUnitWhere(describe(
                        "it uses a default",
                        call -> USES_A_DEFAULT
                                .matcher(call.getTarget().getFullName())
                                .matches()))
                .check(classes);
    }

    /** These bring the Julian calendar, turn {@code +} into a space, and map files that close cannot then release. */
    @Test
    void noClassOfTheJdkIsUsedThatWouldChangeAValueOrHoldOnToAFile() {
        noClasses()
                .that(inAllBut("spark"))
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(sql\\..*|util\\.(Gregorian)?Calendar|net\\.URLDecoder|nio\\..*MapMode)")
                .check(classes);
    }
}
