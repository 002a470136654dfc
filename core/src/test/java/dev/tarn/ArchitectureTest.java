package dev.tarn;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import dev.tarn.internal.engine.Engine;
import dev.tarn.internal.statement.WriteExecutor;
import dev.tarn.internal.vector.table.change.TableWrite;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the arrows between the modules, and keeps each library behind the module that owns it. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar") && !location.contains("-test-"))
            .importPackages("dev.tarn");

    @Test
    void modulesDependOnlyDownwards() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("api")
                .definedBy("dev.tarn", "dev.tarn.jdbc")
                .layer("core")
                .definedBy(
                        "dev.tarn.internal.(catalog|distributed|engine|freshness|host|ingest|jdbc|job|paging|result|session|settings|statement|system|workload)..")
                .layer("sql")
                .definedBy("dev.tarn.internal.sql..")
                .layer("storage")
                .definedBy("dev.tarn.internal.storage..")
                .layer("vector")
                .definedBy("dev.tarn.internal.vector..", "dev.tarn.error")
                .layer("cache")
                .definedBy("dev.tarn.internal.cache..")
                .ensureAllClassesAreContainedInArchitecture()
                .whereLayer("core")
                .mayOnlyAccessLayers("sql", "storage", "vector", "cache")
                .whereLayer("sql")
                .mayOnlyAccessLayers("vector")
                .whereLayer("storage")
                .mayOnlyAccessLayers("vector", "cache")
                .whereLayer("vector")
                .mayNotAccessAnyLayer()
                .whereLayer("cache")
                .mayNotAccessAnyLayer()
                .check(CLASSES);
    }

    /** The groups of packages within a module. Each row is one group, and those that it must not know. */
    @ParameterizedTest
    @CsvSource({
        "vector.data.(type|memory|batch|failure), vector.(expression|function|plan|table|operator|runtime)",
        "vector.(data|expression|plan|table), vector.(operator|runtime)",
        "vector.function, vector.runtime",
        "vector.plan, vector.(function|table)",
        "storage.io, storage.(format|scan|files|paimon)",
        "storage.scan, storage.(io|format|files|paimon)",
        "storage.format, storage.(files|paimon)",
        "storage.catalog, storage.(files|paimon)",
        "storage.paimon, storage.files",
        "(catalog|result|settings|workload), (statement|session|ingest)",
        "statement, (session|ingest|job.run)"
    })
    void groupsDependOnlyDownwards(String group, String above) {
        noClasses()
                .that()
                .resideInAPackage("dev.tarn.internal." + group + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.tarn.internal." + above + "..")
                .check(CLASSES);
    }

    @Test
    void onlyTheClassThatWiresAnEngineKnowsThatTablesArePaimons() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.tarn.internal.storage.paimon..")
                .and()
                .doNotBelongToAnyOf(Engine.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.tarn.internal.storage.paimon..")
                .check(CLASSES);
    }

    @Test
    void noPartOfAnEngineLooksThingsUpInIt() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.tarn", "dev.tarn.internal.jdbc..", "dev.tarn.internal.engine")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.tarn.internal.engine")
                .check(CLASSES);
    }

    @Test
    void onlyTheWriteExecutorFeedsAndCommitsAStatementsWrite() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.tarn.internal.storage..")
                .and()
                .doNotBelongToAnyOf(WriteExecutor.class)
                .should()
                .callMethod(TableWrite.class, "sink")
                .orShould()
                .callMethod(TableWrite.class, "commit", Map.class)
                .check(CLASSES);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "org.apache.calcite.., dev.tarn.internal.sql..",
        "org.apache.paimon.., dev.tarn.internal.storage.paimon..",
        "org.apache.parquet.., dev.tarn.internal.storage..",
        "software.amazon.awssdk.., dev.tarn.internal.storage.io.s3..",
        "jdk.incubator.vector.., dev.tarn.internal.vector.."
    })
    void libraryStaysInItsModule(String library, String module) {
        noClasses()
                .that()
                .resideOutsideOfPackage(module)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    @Test
    void publicSignaturesNameNothingInternal() {
        List<String> exposed = CLASSES.stream()
                .filter(type -> !isInternal(type) && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getCodeUnits().stream())
                .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(method -> method.getAllInvolvedRawTypes().stream().anyMatch(ArchitectureTest::isInternal))
                .map(method -> method.getFullName())
                .toList();
        assertThat(exposed).isEmpty();
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().startsWith("dev.tarn.internal");
    }

    @Test
    void nothingIsPrinted() {
        // JavaCC gives its lexer a stream for debugging, which it never writes to.
        noClasses()
                .that()
                .resideOutsideOfPackage("..sql.grammar")
                .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
                .check(CLASSES);
    }
}
