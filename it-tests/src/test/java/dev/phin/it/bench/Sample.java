package dev.phin.it.bench;

import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The inputs on which Phin is timed. */
enum Sample {
    CLASS,
    SMALL,
    MID,
    BOOT,
    KOTLIN;

    static final Path BOOT_PROJECT = Folders.WORK.resolve("speed/boot");

    Library fetch() throws IOException {
        return switch (this) {
            case CLASS -> new Library(oneClass(), List.of());
            case SMALL -> Maven.fetch("org.jsoup:jsoup:1.24.1");
            case MID -> Maven.fetch("org.hsqldb:hsqldb:2.7.4");
            case BOOT -> new Library(bootApplication(), List.of());
            case KOTLIN -> Maven.fetch("org.jetbrains.kotlin:kotlin-compiler-embeddable:2.5.0");
        };
    }

    private static Path oneClass() throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(SMALL.fetch().jar())) {
            return Files.copy(
                    jar.getPath("org/jsoup/nodes/Element.class"),
                    Folders.fresh("speed/class").resolve("Element.class"));
        }
    }

    private static Path bootApplication() throws IOException {
        Path project = Files.createDirectories(BOOT_PROJECT);
        Path jar = project.resolve("target/shop.jar");
        if (!Files.exists(jar)) {
            BootProject.write(project, "");
            Maven.command("package").in(project).output();
        }
        return jar;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
