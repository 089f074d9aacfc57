rootProject.name = "phin-gradle-plugin"
