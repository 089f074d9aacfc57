package dev.phin.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Dependencies point one way, between modules and between packages. */
class ArchitectureTest {
    private static final JavaClasses PHIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/dev/phin/it/"))
            .importPackages("dev.phin");

    private static final String[] CORE = {
        "dev.phin.ir..", "dev.phin.analysis..", "dev.phin.transform..", "dev.phin.stack..", "dev.phin.pass.."
    };

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.phin.(*)..").should().beFreeOfCycles().check(PHIN);
    }

    @Test
    void passesKnowNothingOfEachOther() {
        slices().matching("dev.phin.pass.(*)..").should().notDependOnEachOther().check(PHIN);
    }

    @Test
    void coreNeedsOnlyTheJdk() {
        List<String> allowed = new ArrayList<>(List.of(CORE));
        allowed.addAll(List.of("java..", "org.jspecify.."));
        classes()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed.toArray(String[]::new))
                .check(PHIN);
    }

    @Test
    void coreKnowsNothingOfFilesOrThreads() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(nio\\.file\\..*|io\\.File.*|lang\\.Thread.*|util\\.concurrent\\.Exec.*)")
                .check(PHIN);
    }

    @Test
    void onlyTheCommandLinePrintsOrExits() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.phin.cli..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(PHIN);
    }

    @Test
    void theCommandLineKnowsNothingOfBytecode() {
        noClasses()
                .that()
                .resideInAPackage("dev.phin.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.objectweb.asm..")
                .check(PHIN);
    }

    @Test
    void archivesKnowNothingOfOptimizing() {
        noClasses()
                .that()
                .resideInAPackage("dev.phin.archive..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.phin.api..", "dev.phin.engine..", "dev.phin.lift..", "dev.phin.lower..")
                .allowEmptyShould(true)
                .check(PHIN);
    }

    @Test
    void theDocsNameEveryPackage() throws IOException {
        String page = Files.readString(Path.of("../docs/architecture.md"));
        for (JavaClass type : PHIN) {
            assertThat(page).contains('`' + type.getPackageName().substring("dev.phin.".length()) + '`');
        }
    }

    @Test
    void everyModuleIsChecked() {
        assertThat(PHIN)
                .extracting(JavaClass::getPackageName)
                .contains("dev.phin.ir", "dev.phin.engine", "dev.phin.cli");
    }
}
