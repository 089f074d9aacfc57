package dev.phin.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Dependencies point one way, between modules and between packages. */
class ArchitectureTest {
    private static final String ROOT = "dev.phin.";

    private static final JavaClasses PHIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/dev/phin/it/"))
            .importPackages("dev.phin");

    private static final String CORE = "ir.* analysis stack transform.* codegen.* pass.* pipeline";
    private static final String BRIDGE = "bytecode classfile hierarchy verify lift lower engine";
    private static final String ASM = "org.objectweb.asm.*";

    /** What each package may use besides the JDK. A star adds the packages below, and "released" the released types. */
    private static final String LAYERS = """
            ir:
            ir.text: ir
            analysis: ir.*
            stack: ir
            transform: ir analysis stack
            transform.extract: ir analysis stack transform
            transform.lookup: ir analysis transform
            codegen.mir: ir stack
            codegen.layout: ir analysis stack codegen.mir
            codegen.stackify: ir analysis stack codegen.mir
            codegen.regalloc: ir analysis stack codegen.mir codegen.stackify
            codegen.tables: ir analysis stack codegen.mir
            codegen: ir stack codegen.*
            pass: ir analysis stack
            pass.*: ir analysis stack transform.* codegen pass
            pipeline: ir transform.extract pass.*
            bytecode: ir ASM
            classfile: ASM
            hierarchy: ir ASM
            verify: ir bytecode hierarchy ASM
            lift: ir transform bytecode ASM
            lower: ir stack codegen.* bytecode ASM
            engine: CORE BRIDGE ASM
            inspect: CORE BRIDGE ASM
            shrink.program: classfile hierarchy archive ASM
            shrink.trace: shrink.program ASM
            shrink.infer: ir analysis hierarchy verify lift archive shrink.program shrink.trace ASM
            shrink.rules: archive shrink.program shrink.trace org.apache.commons.* tools.jackson.* ASM
            shrink.runtime:
            shrink.edit: archive shrink.program shrink.trace shrink.infer shrink.runtime ASM
            shrink.merge: archive shrink.program shrink.edit ASM
            shrink.rename: archive shrink.program shrink.merge tools.jackson.* ASM
            shrink: classfile hierarchy engine archive shrink.* ASM
            archive: hierarchy.ClassSource org.apache.commons.* ASM
            page:
            cache: archive engine
            build: released archive cache page
            api: CORE BRIDGE cache shrink.* inspect archive jdk.jfr.* tools.jackson.* org.apache.commons.* ASM
            cli.view: released page CORE inspect engine.Settings tools.jackson.* org.apache.commons.* com.github.difflib.*
            cli: released page CORE inspect archive cli.view engine.Settings picocli me.tongfei.* org.apache.commons.*
            maven: released archive build cache org.apache.* org.codehaus.* org.jacoco.* org.eclipse.* org.w3c.* org.xml.*
            """;

    @Test
    void eachPackageUsesOnlyWhatItMay() throws IOException {
        Map<String, List<String>> layers = layers();
        Set<String> released = ReleasedApiTest.types();
        Set<String> violations = new TreeSet<>();
        for (JavaClass type : PHIN) {
            String home = shorten(type.getPackageName());
            List<String> allowed = layers.getOrDefault(home, layers.get(home.replaceFirst("\\.\\w+$", ".*")));
            assertThat(allowed).as("the layer of " + home).isNotNull();
            for (Dependency dependency : type.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                String name = shorten(target.getName()).replaceFirst("\\$.*", "");
                String place = shorten(target.getPackageName());
                boolean isFree = target.isPrimitive()
                        || place.equals(home)
                        || place.matches("(javax?|com\\.sun|org\\.jspecify)\\..*");
                if (!isFree
                        && !allows(allowed, place)
                        && !allowed.contains(name)
                        && !(allowed.contains("released") && (place.equals("api") || released.contains(name)))) {
                    violations.add(home + " uses " + name);
                }
            }
        }
        assertThat(violations).isEmpty();
    }

    private static Map<String, List<String>> layers() {
        Map<String, List<String>> layers = new HashMap<>();
        for (String line : LAYERS.replace("CORE", CORE)
                .replace("BRIDGE", BRIDGE)
                .replace("ASM", ASM)
                .lines()
                .toList()) {
            List<String> words = new ArrayList<>(List.of(line.split(":? |:$", -1)));
            layers.put(words.removeFirst(), words);
        }
        return layers;
    }

    private static boolean allows(List<String> patterns, String place) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.endsWith(".*")
                        ? (place + '.').startsWith(pattern.replace("*", ""))
                        : pattern.equals(place));
    }

    private static String shorten(String name) {
        return name.startsWith(ROOT) ? name.substring(ROOT.length()) : name;
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.phin.(**)").should().beFreeOfCycles().check(PHIN);
    }

    @Test
    void coreKnowsNothingOfFilesOrThreads() {
        noClasses()
                .that()
                .resideInAnyPackage((ROOT + CORE.replace("*", ".").replace(" ", " " + ROOT)).split(" ", -1))
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(nio\\.file\\..*|io\\.File.*|lang\\.Thread.*|util\\.concurrent\\.Exec.*)")
                .check(PHIN);
    }

    @Test
    void onlyTheCommandLinePrintsOrExits() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.phin.cli..", "dev.phin.shrink.runtime")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(PHIN);
    }

    @Test
    void theDocsNameEveryPackage() throws IOException {
        String page = Files.readString(Path.of("../docs/internals/architecture.md"));
        for (JavaClass type : PHIN) {
            assertThat(page).contains('`' + shorten(type.getPackageName()) + '`');
        }
    }

    @Test
    void everyModuleIsChecked() {
        assertThat(PHIN)
                .extracting(JavaClass::getPackageName)
                .contains("dev.phin.ir", "dev.phin.engine", "dev.phin.cli", "dev.phin.maven");
    }
}
