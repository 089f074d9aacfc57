package dev.phin.gradle;

import java.io.File;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.BasePlugin;
import org.gradle.api.plugins.BasePluginExtension;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.AbstractArchiveTask;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.jvm.toolchain.JavaToolchainService;
import org.gradle.jvm.toolchain.JavaToolchainSpec;
import org.gradle.language.base.plugins.LifecycleBasePlugin;

/** Adds {@code phinOptimize}, {@code phinShrink} and {@code phinCheck} to a Java project. */
public abstract class PhinPlugin implements Plugin<Project> {
    private static final int JAVA = 25;

    /** The most complete archive first. */
    private static final List<String> ARCHIVES = List.of("bootWar", "bootJar", "shadowJar", "war", "jar");

    @Inject
    protected abstract JavaToolchainService getToolchains();

    @Override
    public void apply(Project project) {
        PhinExtension phin = project.getExtensions().create("phin", PhinExtension.class);
        phin.getArchive().convention(project.provider(() -> usualArchive(project.getTasks())));
        project.getPluginManager().withPlugin("java", _ -> addTasks(project, phin));
    }

    private static String usualArchive(TaskContainer tasks) {
        return ARCHIVES.stream()
                .filter(name ->
                        tasks.getNames().contains(name) && tasks.getByName(name).getEnabled())
                .findFirst()
                .orElse("jar");
    }

    private void addTasks(Project project, PhinExtension phin) {
        TaskContainer tasks = project.getTasks();
        Application application = new Application(project, phin);
        FileCollection passes = passes(project);
        tasks.withType(PhinTask.class).configureEach(task -> {
            inherit(task, phin);
            task.setGroup(BasePlugin.BUILD_GROUP);
            task.getInput().convention(application.archive().flatMap(AbstractArchiveTask::getArchiveFile));
            task.getPassPath().from(passes);
            task.getJavaLauncher().convention(launcher(project));
            task.getRuntimeDirectory().set(new File(project.getGradle().getGradleUserHomeDir(), "caches/phin"));
            if (task instanceof PhinShrink shrink) {
                inherit(shrink, application, phin);
            } else {
                task.getClasspath().from(application.dependencies());
            }
            if (task instanceof PhinCheck check) {
                check.getProfile().set(phin.getProfile());
                check.getBaseline().set(phin.getBaseline());
            }
            if (task instanceof RewritingTask rewriting) {
                String suffix = task instanceof PhinShrink ? "-shrunk" : "-optimized";
                Provider<String> name = task.getInput()
                        .getLocationOnly()
                        .map(input -> input.getAsFile().getName().replaceFirst("(\\.[^.]*)?$", suffix + "$1"));
                BasePluginExtension base = project.getExtensions().getByType(BasePluginExtension.class);
                rewriting.getArchiveFile().convention(base.getLibsDirectory().file(name));
            }
        });

        TaskProvider<PhinOptimize> optimize = tasks.register("phinOptimize", PhinOptimize.class, task -> {
            task.setDescription("Makes the archive's code smaller, and splits what HotSpot will not compile.");
        });
        TaskProvider<PhinShrink> shrink = tasks.register("phinShrink", PhinShrink.class, task -> {
            task.setDescription("Removes what the application does not use of its dependencies.");
        });
        Shipping shipping = new Shipping(project, phin, application, optimize, shrink);
        tasks.register("phinCheck", PhinCheck.class, task -> {
            task.setDescription("Fails on a method that HotSpot will not compile.");
            task.setGroup(LifecycleBasePlugin.VERIFICATION_GROUP);
            task.getInput().convention(shipping.shipped());
            task.getReport().convention(project.getLayout().getBuildDirectory().file("reports/phin/check.html"));
        });
        tasks.named(BasePlugin.ASSEMBLE_TASK_NAME, assemble -> assemble.dependsOn(optimize));
        // Neither a component's artifacts nor a distribution's contents can be withdrawn lazily.
        project.afterEvaluate(_ -> shipping.replaceArchive());
    }

    private static FileCollection passes(Project project) {
        ConfigurationContainer configurations = project.getConfigurations();
        Configuration declared = configurations.dependencyScope("phinPasses").get();
        return project.files(configurations.resolvable("phinPassPath", path -> path.extendsFrom(declared)));
    }

    private Provider<JavaLauncher> launcher(Project project) {
        JavaToolchainSpec toolchain =
                project.getExtensions().getByType(JavaPluginExtension.class).getToolchain();
        return toolchain
                .getLanguageVersion()
                .filter(version -> version.canCompileOrRun(JAVA))
                .flatMap(_ -> getToolchains().launcherFor(toolchain))
                .orElse(getToolchains().launcherFor(_ -> {}));
    }

    /** These are values and not conventions, so that adding to a task's list keeps what the extension has. */
    private static void inherit(PhinOptions task, PhinOptions phin) {
        task.getPreset().set(phin.getPreset());
        task.getPasses().set(phin.getPasses());
        task.getDisable().set(phin.getDisable());
        task.getIncludes().set(phin.getIncludes());
        task.getExcludes().set(phin.getExcludes());
        task.getSplitLimit().set(phin.getSplitLimit());
        task.getThreads().set(phin.getThreads());
        task.getJdk().set(phin.getJdk());
        task.getSelfCheck().set(phin.getSelfCheck());
        task.getStripSignatures().set(phin.getStripSignatures());
        task.getVerbose().set(phin.getVerbose());
        task.getJvmArgs().set(phin.getJvmArgs());
        task.getCache().set(phin.getCache());
    }

    private static void inherit(PhinShrink task, Application application, ShrinkingOptions phin) {
        task.getMainClasses().set(phin.getMainClasses());
        task.getMainClasses().addAll(application.mainClasses());
        task.getOwn().set(phin.getOwn());
        task.getKeep().set(phin.getKeep());
        task.getRules().from(phin.getRules());
        task.getLoaded().from(phin.getLoaded());
        task.getWhy().set(phin.getWhy());
        task.getPlatforms().set(phin.getPlatforms());
        task.getRulesOnly().set(phin.getRulesOnly());
        task.getRename().set(phin.getRename());
        Provider<File> besideResult = task.getRename()
                .filter(renames -> renames)
                .flatMap(_ -> task.getArchiveFile().getLocationOnly())
                .map(result -> new File(result.getAsFile().getPath().replaceFirst("\\.[jwe]ar$", "") + ".mapping"));
        task.getMapping().set(phin.getMapping().orElse(task.getLayout().file(besideResult)));
        task.getOwnClasses().from(application.ownClasses());
        task.getLibraries().from(application.libraries());
        task.getClasspath().from(application.provided());
        task.getLibrariesDirectory()
                .convention(task.getLayout().getBuildDirectory().dir("phin/" + task.getName() + "/lib"));
    }
}
