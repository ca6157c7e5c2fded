CREATE TABLE `cells` (
	`key` text PRIMARY KEY NOT NULL,
	`byFirmware` text NOT NULL,
	`newest` text NOT NULL,
	`trusted` integer NOT NULL,
	`bytes` integer NOT NULL,
	`model` text NOT NULL,
	`loaded` text NOT NULL,
	`counts` text NOT NULL,
	`tags` text NOT NULL,
	`tiers` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `cells_by_firmware` ON `cells` (`byFirmware`);--> statement-breakpoint
CREATE INDEX `cells_trusted` ON `cells` (`key`) WHERE trusted = 1;--> statement-breakpoint
CREATE TABLE `evidence` (
	`id` integer PRIMARY KEY NOT NULL,
	`cell` text NOT NULL,
	`gpu` text NOT NULL,
	`gfx` text,
	`submitter` text NOT NULL,
	`machine` text NOT NULL,
	`origin` text NOT NULL,
	`run` text NOT NULL,
	`time` text NOT NULL,
	`live` integer NOT NULL,
	`trusted` integer NOT NULL,
	`pending` integer NOT NULL,
	`size` integer NOT NULL,
	`model` text NOT NULL,
	`loaded` text NOT NULL,
	`tags` text NOT NULL,
	`subjects` text NOT NULL,
	`entries` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `evidence_cell` ON `evidence` (`cell`);--> statement-breakpoint
CREATE INDEX `evidence_gpu` ON `evidence` (`gpu`);--> statement-breakpoint
CREATE INDEX `evidence_gfx` ON `evidence` (`gfx`);--> statement-breakpoint
CREATE INDEX `evidence_submitter` ON `evidence` (`submitter`);--> statement-breakpoint
CREATE INDEX `evidence_pending` ON `evidence` (`id`) WHERE pending = 1;--> statement-breakpoint
CREATE TABLE `gpus` (
	`id` text PRIMARY KEY NOT NULL,
	`model` text NOT NULL,
	`cells` integer NOT NULL,
	`newest` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `record` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`value` text NOT NULL,
	`bytes` integer DEFAULT 0 NOT NULL,
	`summary` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `record_id` ON `record` (`id`,`type`);--> statement-breakpoint
CREATE TABLE `revision` (
	`id` integer PRIMARY KEY NOT NULL,
	`number` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `subjects` (
	`key` text PRIMARY KEY NOT NULL,
	`pools` integer NOT NULL,
	`bytes` integer NOT NULL,
	`ballots` text NOT NULL,
	`readings` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `usage` (
	`day` text NOT NULL,
	`name` text NOT NULL,
	`used` integer NOT NULL,
	`allowed` integer NOT NULL,
	PRIMARY KEY(`day`, `name`),
	CONSTRAINT "within_quota" CHECK(used <= allowed)
);
