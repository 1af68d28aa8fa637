/**
 * Checks api/*.api.md against the built types, so that a change to the public API is seen in review.
 * With --write it brings the reports up to date.
 */
import { execSync } from "node:child_process";
import { resolve } from "node:path";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";

const write: boolean = process.argv.includes("--write");

function isUpToDate(name: string, folder: string, types: string): boolean {
  const quiet = { default: { logLevel: ExtractorLogLevel.None } };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve(folder, "package.json"),
    configObject: {
      projectFolder: resolve(folder),
      mainEntryPointFilePath: resolve(types),
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          files: [resolve(types)],
          compilerOptions: { module: "NodeNext", strict: true, lib: ["ES2023", "WebWorker"], types: [] },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: resolve("api"),
        reportTempFolder: resolve("test-results/api"),
        // A type that an export's members lead to is public too.
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: quiet, tsdocMessageReporting: quiet },
    },
  });
  return Extractor.invoke(config, { localBuild: write, printApiReportDiff: !write }).succeeded;
}

execSync("tsc -p src/tape/tsconfig.build.json", { stdio: "inherit" });
const results: boolean[] = [
  isUpToDate("jszx", ".", "dist/types/index.d.ts"),
  isUpToDate("jszx-tape-parser", "src/tape", "src/tape/dist/index.d.ts"),
];
if (results.includes(false)) {
  console.error('The public API has changed. If that is meant, run "npm run api -- --write" and commit the reports.');
  process.exitCode = 1;
}
