// Runs the commands of the release workflow against registries on loopback. The tests follow each other.
import { readFile, readdir, rm, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { parseYaml } from "@fedkit/kube-client";
import { findProgram } from "@fedkit/local-clusters";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { canRunImages, startBuildah } from "../testbed/image.js";
import { ociLogin, startNpmRegistry, startOciRegistry } from "./rehearsal-registries.js";
import { copyOfRepository, manifestIn, newFolder, root, run } from "./workspace.js";

const [{ jobs }] = parseYaml(await readFile(join(root, ".github/workflows/release.yml"), "utf8"));
const libraries = await readdir(join(root, "packages"));
const architectures = ["amd64", "arm64"];

it("only the job that publishes has the rights to, and it asks for provenance", () => {
  const mayPublish = ([, { permissions }]) => permissions?.["id-token"] ?? permissions?.packages;
  expect(Object.entries(jobs).filter(mayPublish)).toMatchObject([
    ["publish", { permissions: { "id-token": "write", packages: "write" } }],
  ]);
  expect(jobs.publish.steps.at(-1).env).toEqual({ NPM_CONFIG_PROVENANCE: "true" });
  expect(JSON.stringify(jobs)).not.toContain("secrets.");
});

describe.runIf(canRunImages())("a release", () => {
  let oci, npm, store, copy, env, npmrc, image, charts;
  const inCopy = (...command) => run(copy, command, env);
  const version = async () => (await manifestIn(join(copy, "apps/controller"))).version;

  async function runSteps(job, jobEnv) {
    for (const step of job.steps.filter(({ run }) => run))
      await run(copy, ["bash", "-eo", "pipefail", "-c", step.run], jobEnv);
  }
  /** Its dependencies come from this machine's own registry. */
  async function pack() {
    await rm(join(copy, "tarballs"), { recursive: true, force: true });
    await runSteps(jobs.pack, {
      GITHUB_REPOSITORY: "Some-Owner/fedkit",
      REGISTRY: oci.host,
      TURBO_CACHE_DIR: join(root, ".turbo/cache"),
    });
  }
  /** Without the step's own variable, since provenance is signed by Sigstore's public servers. */
  const publish = (more) =>
    runSteps(jobs.publish, {
      ...env,
      ...npm.jobEnv,
      GITHUB_ACTIONS: "true",
      GITHUB_ACTOR: ociLogin.user,
      TOKEN: ociLogin.password,
      REGISTRY: oci.host,
      ...more,
    });

  beforeAll(async () => {
    [oci, npm, copy] = await Promise.all([startOciRegistry(), startNpmRegistry(), copyOfRepository()]);
    store = await startBuildah(`[[registry]]\nprefix = "docker.io"\nlocation = "${oci.host}"\n`);
    [image, charts] = [`${oci.host}/some-owner/fedkit`, `oci://${oci.host}/some-owner/charts`];

    const { "node-version": node } = jobs.publish.steps.find(({ uses }) => uses?.includes("setup-node")).with;
    const programs = [
      await findProgram("node", `nodejs=${node}`),
      await findProgram("helm", "kubernetes-helm=3.19.0"),
    ];
    const home = await newFolder();
    npmrc = join(home, ".npmrc");
    await writeFile(npmrc, "");
    env = {
      ...Object.fromEntries(
        Object.keys(process.env)
          .filter((name) => /^npm_/i.test(name))
          .map((name) => [name, undefined]),
      ),
      ...store.env,
      HOME: home,
      XDG_CONFIG_HOME: home,
      PATH: [...programs.map(dirname), process.env.PATH].join(delimiter),
      SSL_CERT_FILE: oci.certificate,
      GITHUB_ACTIONS: undefined,
      npm_config_registry: npm.url,
      npm_config_noproxy: "127.0.0.1",
      npm_config_update_notifier: "false",
    };

    // In place of the Dockerfile's base, an image for each architecture that says which it is for.
    const [, base] = /^FROM docker\.io\/(\S+)$/m.exec(
      await readFile(join(copy, "apps/controller/Dockerfile"), "utf8"),
    );
    await writeFile(
      join(home, "Dockerfile"),
      "FROM scratch\nARG TARGETARCH\nENV BASE=$TARGETARCH\nCOPY Dockerfile /\n",
    );
    for (const arch of architectures)
      await store.buildah("build", `--platform=linux/${arch}`, "--manifest=base", home);
    const login = `--creds=${ociLogin.user}:${ociLogin.password}`;
    await inCopy(
      "buildah",
      "manifest",
      "push",
      "--all",
      "--rm",
      login,
      "base",
      `docker://${oci.host}/${base}`,
    );
  }, 300_000);
  afterAll(() => Promise.all([oci, npm, store].map((each) => each?.stop())));

  it("is packed with no lasting change to the source", async () => {
    await pack();
    expect(await readdir(join(copy, "tarballs"))).toHaveLength(libraries.length + 1);
    expect(await inCopy("git", "status", "--porcelain")).toBe("");
  });

  it("publishes nothing until a person has published the first versions", async () => {
    const uploads = oci.uploads();
    await expect(publish()).rejects.toThrow(/no version yet of .*@fedkit\/controller.*The first publication/);
    expect(oci.uploads()).toBe(uploads);

    await writeFile(npmrc, `${npm.url.replace("http:", "")}:_authToken=${npm.personalToken}\n`);
    await inCopy("node", "scripts/publish-release.js", "--first", "tarballs");
    await writeFile(npmrc, "");
    const names = npm.published.map(({ name }) => name);
    expect(names).toHaveLength(libraries.length + 1);
    for (const [index, manifest] of npm.published.entries()) {
      const needed = Object.keys(manifest.dependencies ?? {}).filter((name) => name.startsWith("@fedkit/"));
      expect(names.slice(0, index)).toEqual(expect.arrayContaining(needed));
      expect(manifest.repository.url).toBe("git+https://github.com/Some-Owner/fedkit.git");
      expect(JSON.stringify(manifest)).not.toMatch(/workspace:|catalog:|fedkit\.invalid/);
    }
  });

  it("then gives an image for each architecture, which the chart and the command name", async () => {
    await publish();
    const tagged = `${image}:${await version()}`;
    for (const arch of architectures) {
      const container = (await inCopy("buildah", "from", "--pull-always", `--arch=${arch}`, tagged)).trim();
      const { architecture, config } = JSON.parse(await store.buildah("inspect", container)).OCIv1;
      expect(architecture).toBe(arch);
      expect(config.Env).toContain(`BASE=${arch}`);
      expect(config.Labels).toMatchObject({
        "org.opencontainers.image.source": "https://github.com/Some-Owner/fedkit",
      });
      const bundle = await readFile(
        join(await store.buildah("mount", container), "fedkit-commands.js"),
        "utf8",
      );
      expect(bundle.includes(`image: "${image}"`)).toBe(true);
    }
    const chart = [`${charts}/fedkit`, "--version", await version(), "--kube-version=1.29.4"];
    expect(await inCopy("helm", "template", "fedkit", ...chart)).toContain(`image: "${tagged}"`);
  });

  it("overwrites nothing when the registry does not say what it has", async () => {
    const uploads = oci.uploads();
    await writeFile(env.REGISTRY_AUTH_FILE, "{}");
    await expect(inCopy("node", "scripts/publish-release.js", "tarballs")).rejects.toThrow(
      /buildah pull .* failed/,
    );
    expect(oci.uploads()).toBe(uploads);
  });

  it("publishes later versions with no token, and goes on after a failure", async () => {
    const pending = (await readdir(join(copy, ".changeset"))).filter((name) => name.endsWith(".md"));
    for (const name of pending) await rm(join(copy, ".changeset", name));
    await writeFile(
      join(copy, ".changeset/change.md"),
      '---\n"@fedkit/controller": patch\n"@fedkit/crd-fixtures": patch\n---\n\nA change.\n',
    );
    await run(copy, ["node", "scripts/bump-versions.js"]);
    await pack();
    npm.published.length = 0;

    npm.failing = "@fedkit/crd-fixtures";
    await expect(publish()).rejects.toThrow(/E403/);
    const uploads = oci.uploads();
    npm.failing = undefined;
    await publish();
    expect(npm.published).toMatchObject([
      { name: "@fedkit/controller", version: await version(), isTrusted: true },
      { name: "@fedkit/crd-fixtures", isTrusted: true },
    ]);
    expect(oci.uploads()).toBe(uploads);
    expect(await inCopy("helm", "show", "chart", `${charts}/fedkit`)).toContain(
      `appVersion: ${await version()}`,
    );
  });
});
