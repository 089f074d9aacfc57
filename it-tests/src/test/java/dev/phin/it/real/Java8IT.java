package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import dev.phin.it.rig.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Class files from before Java 7, on a real JDK 8, whose verifiers and class library differ from today's. */
class Java8IT {
    private final Jdk jdk = Jdk.find(8);
    private final Map<Library, Linking> originals = new HashMap<>();

    @TestFactory
    Stream<DynamicTest> oldClassesStillLink() {
        List<Library> libraries = Maven.fetchLists("corpus-old.txt");
        return Mode.chosen().stream()
                .flatMap(mode -> libraries.stream()
                        .map(library -> dynamicTest(library + " " + mode, () -> optimize(library, mode))));
    }

    @TestFactory
    Stream<DynamicTest> oldClassesRunTheSame() {
        Workload workload = Workload.named("BeanShell");
        Library library = Maven.fetch(workload.library());
        String expected = workload.answer(jdk, library);
        return Mode.chosen().stream()
                .map(mode -> dynamicTest(
                        mode.name(),
                        () -> assertThat(workload.answer(jdk, write(library, mode)))
                                .isEqualTo(expected)));
    }

    private void optimize(Library library, Mode mode) throws IOException {
        Linking linking = Linking.of(jdk, write(library, mode));
        linking.assertNoWorseThan(originals.computeIfAbsent(library, key -> Linking.of(jdk, key)));
        System.out.println(library + " " + mode + ": " + linking.linked() + " classes link");
    }

    private Library write(Library library, Mode mode) throws IOException {
        Path output = Folders.fresh("java8/" + mode + "/" + library).resolve("optimized.jar");
        Mode.optimize(mode.options().jdk(jdk.home()).classPath(library.dependencies()), library.jar(), output);
        return library.withJar(output);
    }
}
