@echo off
rem Runs lib\phin.jar on the Java in JAVA_HOME or on the PATH. PHIN_OPTS adds JVM options, such as -Xmx2g.
setlocal
set "PHIN_JAVA=java"
if defined JAVA_HOME set "PHIN_JAVA=%JAVA_HOME%\bin\java"
"%PHIN_JAVA%" -XX:TieredStopAtLevel=1 -Dphin.tuned=true %PHIN_OPTS% -jar "%~dp0..\lib\phin.jar" %*
exit /b %ERRORLEVEL%
