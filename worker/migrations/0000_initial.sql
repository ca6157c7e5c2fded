CREATE TABLE `bundles` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`submitter` text NOT NULL,
	`origin` text NOT NULL,
	`time` text NOT NULL,
	`summary` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `bundles_id_unique` ON `bundles` (`id`);--> statement-breakpoint
CREATE TABLE `cells` (
	`id` integer PRIMARY KEY NOT NULL,
	`gpu` text NOT NULL,
	`kernel` text NOT NULL,
	`firmware` text NOT NULL,
	`name` text NOT NULL,
	`kind` text NOT NULL,
	`gfx` text,
	`newest` text NOT NULL,
	`revision` integer NOT NULL,
	`judged` integer NOT NULL,
	`verdicts` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `cells_key` ON `cells` (`gpu`,`kernel`,`firmware`);--> statement-breakpoint
CREATE TABLE `evidence` (
	`cell` integer NOT NULL,
	`bundle` integer NOT NULL,
	`entries` text NOT NULL,
	PRIMARY KEY(`cell`, `bundle`)
);
--> statement-breakpoint
CREATE TABLE `results` (
	`seq` integer PRIMARY KEY NOT NULL,
	`bundle` integer NOT NULL,
	`cell` integer NOT NULL,
	`brief` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `results_cell` ON `results` (`cell`);