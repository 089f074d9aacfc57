import javax.xml.parsers.DocumentBuilderFactory
import javax.xml.xpath.XPathFactory

plugins {
    `java-gradle-plugin`
    `maven-publish`
}

// Versions and the facts for the POM are Maven's, so that there is one copy of each.
val root = layout.projectDirectory.dir("..")
val parentPom = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(root.file("pom.xml").asFile)

fun fromPom(path: String): String = XPathFactory.newInstance().newXPath().evaluate(path, parentPom).trim()

fun library(name: String) = listOf("groupId", "artifactId", "version").joinToString(":") {
    fromPom("//*[artifactId='$name']/$it")
}

group = fromPom("/project/groupId")
version = fromPom("/project/version")
description = "Makes a project's bytecode smaller, and splits the methods that HotSpot will not compile"

// The folder in which Maven has put the rest of Phin. `publish` adds the plugin to it.
val repository = file(providers.gradleProperty("repository").getOrElse("../target/repository"))

repositories {
    exclusiveContent {
        forRepository { maven(repository) }
        filter { includeGroup("dev.phin") }
    }
    mavenCentral()
}

val embedded = configurations.create("embedded") { isTransitive = false }

dependencies {
    // Only dev.phin.build is used in the daemon, and it needs no other jar.
    implementation("dev.phin:phin-asm-bridge:$version") { isTransitive = false }
    embedded("dev.phin:phin-cli:$version:all")
    compileOnly(library("jspecify"))
    for (configuration in listOf("annotationProcessor", "testAnnotationProcessor")) {
        add(configuration, library("error_prone_core"))
        add(configuration, library("nullaway"))
    }
    testImplementation(platform(library("junit-bom")))
    testImplementation("org.junit.jupiter:junit-jupiter")
    testImplementation(library("assertj-core"))
    testCompileOnly(library("jspecify"))
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

gradlePlugin {
    plugins.create("phin") {
        id = "dev.phin"
        implementationClass = "dev.phin.gradle.PhinPlugin"
        displayName = "Phin"
        description = project.description
    }
}

java {
    withSourcesJar()
    withJavadocJar()
}

tasks.withType<JavaCompile>().configureEach {
    options.release = fromPom("//maven.compiler.release").toInt()
    options.isFork = true
    options.forkOptions.jvmArgs = root.file(".mvn/jvm.config").asFile.readLines() + "-XX:TieredStopAtLevel=1"
    val nullness = if (name == "compileJava") "ERROR" else "OFF"
    // Gradle injects into abstract classes and methods.
    val injection = "-Xep:JavaxInjectOnAbstractMethod:OFF -Xep:InjectOnConstructorOfAbstractClass:OFF"
    options.compilerArgs = listOf(
        "-Werror",
        "-XDcompilePolicy=simple",
        "--should-stop=ifError=FLOW",
        "-Xplugin:ErrorProne ${fromPom("//errorprone.options")} $injection -Xep:NullAway:$nullness",
    )
}

tasks.javadoc {
    (options as CoreJavadocOptions).addBooleanOption("Xdoclint:all,-missing", true)
    (options as CoreJavadocOptions).addBooleanOption("Werror", true)
}

tasks.validatePlugins { enableStricterValidation = true }

tasks.processResources {
    from(embedded) {
        into("dev/phin/gradle")
        rename { "phin.jar" }
    }
}

tasks.withType<Jar>().configureEach {
    metaInf { from(root.file("LICENSE"), root.file("NOTICE")) }
}

tasks.jar {
    manifest.attributes("Automatic-Module-Name" to "dev.phin.gradle", "Implementation-Version" to project.version)
}

publishing {
    repositories.maven(repository)
    publications.withType<MavenPublication>().configureEach {
        pom {
            name = "Phin Gradle plugin"
            description = project.description
            url = fromPom("/project/url")
            licenses {
                license {
                    name = fromPom("//license/name")
                    url = fromPom("//license/url")
                }
            }
            developers { developer { name = fromPom("//developer/name") } }
            scm {
                url = fromPom("//scm/url")
                connection = fromPom("//scm/connection")
            }
        }
    }
}

// The tests use the whole release as it is published, most of which Gradle does not track.
tasks.test {
    dependsOn(tasks.publish)
    useJUnitPlatform()
    outputs.upToDateWhen { false }
    jvmArgs("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED")
    environment("PHIN_CACHE", layout.buildDirectory.dir("test-cache").get())
    systemProperty("phin.repository", repository)
    systemProperty("phin.version", project.version)
    testLogging.exceptionFormat = org.gradle.api.tasks.testing.logging.TestExceptionFormat.FULL
}
